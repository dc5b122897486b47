-- What indexing remembers of folders: see folders.py, excludes.py and skipped.py.

-- Excludes outlive their folder, so that they hold again if it comes back.
CREATE TABLE excludes (
    folder BLOB PRIMARY KEY,
    patterns TEXT NOT NULL  -- a JSON list of globs
);
INSERT INTO excludes SELECT path, excludes FROM folders WHERE excludes != '[]';

-- The folders that the user asked for, by their real paths.
CREATE TABLE new_folders (
    path BLOB PRIMARY KEY,
    refreshed INTEGER  -- the Unix time of the last complete refresh that reached it
);
INSERT INTO new_folders (path) SELECT path FROM folders;
DROP TABLE folders;
ALTER TABLE new_folders RENAME TO folders;

-- Removed and excluded directories and single photos, and what they are recognised by.
CREATE TABLE hidden_directories (
    path BLOB PRIMARY KEY,  -- its real path
    folder BLOB NOT NULL,   -- the indexed folder that it was left out of
    inode INTEGER,
    photos INTEGER NOT NULL,
    is_settled INTEGER NOT NULL,  -- whether the folder has been indexed to the end since
    sample TEXT NOT NULL    -- a JSON list of hashes of some photos' names and sizes
);

-- Changes with the sidecars of a file. NULL to have its date and details read again.
ALTER TABLE files ADD COLUMN details_stamp INTEGER;

-- A hash of the directory's listing, for as long as its rows in `files` agree with that listing.
ALTER TABLE directories ADD COLUMN digest BLOB;
CREATE TRIGGER digest_file_added AFTER INSERT ON files BEGIN
    UPDATE directories SET digest = NULL WHERE id = new.directory AND digest NOT NULL;
END;
CREATE TRIGGER digest_file_changed AFTER UPDATE OF stamp, details_stamp, offline ON files BEGIN
    UPDATE directories SET digest = NULL WHERE id = new.directory AND digest NOT NULL;
END;
CREATE TRIGGER digest_file_removed AFTER DELETE ON files BEGIN
    UPDATE directories SET digest = NULL WHERE id = old.directory AND digest NOT NULL;
END;

-- RAW files that are left out because a JPEG or HEIC of the same shot lies beside them.
CREATE TABLE paired_raws (
    directory INTEGER NOT NULL REFERENCES directories ON DELETE CASCADE,
    name BLOB NOT NULL,
    stamp INTEGER NOT NULL,  -- changes with either file
    PRIMARY KEY (directory, name)
) WITHOUT ROWID;

CREATE TABLE passed_over (
    directory BLOB PRIMARY KEY,
    extensions TEXT NOT NULL,  -- a JSON object: how many files of each are no photos
    online_only INTEGER NOT NULL
);

-- Photos that are to be labelled again by the model that labelled them.
CREATE TABLE to_relabel (photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE);
CREATE TRIGGER photo_relabelled AFTER UPDATE OF model ON photos BEGIN
    DELETE FROM to_relabel WHERE photo = new.id;
END;

-- Format 1 called some files damaged that can be read now.
UPDATE problems SET stamp = NULL;
