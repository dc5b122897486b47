-- Paths and file names are the file system's own bytes.

CREATE TABLE state (
    revision INTEGER NOT NULL,  -- rises with every transaction
    labeller TEXT               -- NULL until the first folder is indexed
);
INSERT INTO state VALUES (0, NULL);

-- One row for each distinct content. Rows never change, and an id is never used again.
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token INTEGER NOT NULL DEFAULT (random()),  -- ties derived arrays to this very row
    fingerprint BLOB NOT NULL UNIQUE,
    model TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    taken INTEGER NOT NULL,  -- seconds since 1970 on the camera's clock, which has no zone
    dated INTEGER NOT NULL   -- 0 where `taken` is only the file's time
);
CREATE INDEX photos_by_model ON photos (model);

-- The bulky parts stand apart, so that each job reads only its own. See packing.py.
CREATE TABLE probabilities (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    present INTEGER NOT NULL,
    planes BLOB NOT NULL
);
CREATE TABLE maps (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    label_map BLOB NOT NULL,
    colour_map BLOB NOT NULL,
    miniature BLOB NOT NULL
);
CREATE TABLE thumbnails (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);
CREATE TABLE features (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    packed BLOB NOT NULL
);

-- The folders that the user asked for, by their real paths.
CREATE TABLE folders (
    path BLOB PRIMARY KEY,
    excludes TEXT NOT NULL  -- a JSON list of globs
);
CREATE TABLE directories (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    -- What it would be unplugged with: the nearest folder, mount point or link at or above it.
    anchor BLOB NOT NULL DEFAULT x''
);
CREATE TABLE files (
    directory INTEGER NOT NULL REFERENCES directories,
    name BLOB NOT NULL,
    size INTEGER NOT NULL,
    stamp INTEGER,  -- changes whenever the file does; NULL to have it read again
    inode INTEGER,
    photo INTEGER NOT NULL REFERENCES photos DEFERRABLE INITIALLY DEFERRED,
    offline INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (directory, name)
) WITHOUT ROWID;
CREATE INDEX files_by_photo ON files (photo);
CREATE INDEX files_by_stamp ON files (stamp);
CREATE INDEX offline_files ON files (offline) WHERE offline;
-- Files and folders that could not be read.
CREATE TABLE problems (
    path BLOB PRIMARY KEY,
    cause TEXT NOT NULL,
    stamp INTEGER  -- the file is left alone while it has this stamp; NULL to try again
);

-- The files that a search may return.
CREATE VIEW listed AS
SELECT photo, directories.path AS directory, name, size, offline
FROM files JOIN directories ON directories.id = files.directory;

-- Photos that no file shows any more. Derived arrays may still hold them, so searches skip these.
CREATE TABLE unlisted (photo INTEGER PRIMARY KEY);
CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
    DELETE FROM unlisted WHERE photo = new.photo;
END;
CREATE TRIGGER file_changed AFTER UPDATE OF photo ON files BEGIN
    DELETE FROM unlisted WHERE photo = new.photo;
    INSERT INTO unlisted SELECT old.photo
    WHERE NOT EXISTS (SELECT * FROM files WHERE photo = old.photo);
END;
CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN
    INSERT INTO unlisted SELECT old.photo
    WHERE NOT EXISTS (SELECT * FROM files WHERE photo = old.photo);
END;
