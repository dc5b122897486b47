-- Each file gets an id, its own date and details, and a row in a text index.

DROP TRIGGER photo_retagged;
DROP VIEW listed;

CREATE TABLE new_files (
    file_id INTEGER PRIMARY KEY,
    directory INTEGER NOT NULL REFERENCES directories,
    name BLOB NOT NULL,
    size INTEGER NOT NULL,
    stamp INTEGER,  -- changes whenever the file does; NULL to have it read again
    inode INTEGER,
    photo INTEGER NOT NULL REFERENCES photos DEFERRABLE INITIALLY DEFERRED,
    offline INTEGER NOT NULL DEFAULT 0,
    -- details.py writes the rest.
    taken INTEGER NOT NULL DEFAULT 0,  -- seconds since 1970 on a clock that has no zone
    date_source TEXT NOT NULL DEFAULT '',
    camera TEXT,
    rating INTEGER,
    keywords TEXT,  -- one on each line
    place TEXT,
    shape INTEGER NOT NULL DEFAULT 0,  -- -1 portrait, 0 square, 1 landscape
    dated_photo INTEGER,  -- the photo that the file held when its date was written
    file_time INTEGER,    -- the date that its time or its folder gave then, if it had no other
    UNIQUE (directory, name)
);
INSERT INTO new_files (
    directory, name, size, stamp, inode, photo, offline, taken, date_source, shape, dated_photo
)
SELECT directory, name, size, stamp, inode, photo, offline, taken,
    iif(dated, 'EXIF', 'file time'), (width > height) - (width < height), photo
FROM files CROSS JOIN photos ON photos.id = files.photo;
DROP TABLE files;
ALTER TABLE new_files RENAME TO files;

CREATE INDEX files_by_photo ON files (photo, offline);
CREATE INDEX files_by_stamp ON files (stamp);
CREATE INDEX offline_files ON files (offline) WHERE offline;
CREATE INDEX redated_files ON files (photo, file_time) WHERE taken != file_time;
-- It holds all that the filters read, so that they need not read the table.
CREATE INDEX files_by_time ON files (taken, photo, rating, shape, offline, directory);

-- These keep `unlisted`: the photos that no file shows any more.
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

-- The text index, by file id. text_index.py splits the text into terms, with spaces between them.
CREATE VIRTUAL TABLE text_index USING fts5 (terms, tokenize = ascii, columnsize = 0);
CREATE VIEW file_terms AS
SELECT file_id, search_terms(
    CAST(path AS BLOB), CAST(name AS BLOB),
    CAST(keywords AS BLOB), CAST(camera AS BLOB), CAST(place AS BLOB)
) AS terms
FROM files JOIN directories ON directories.id = files.directory;
INSERT INTO text_index (rowid, terms) SELECT file_id, terms FROM file_terms ORDER BY file_id;

CREATE TRIGGER text_added AFTER INSERT ON files BEGIN
    INSERT INTO text_index (rowid, terms)
    SELECT file_id, terms FROM file_terms WHERE file_id = new.file_id;
END;
CREATE TRIGGER text_changed AFTER UPDATE OF directory, name, keywords, camera, place ON files
WHEN (old.directory, old.name, old.keywords, old.camera, old.place)
    IS NOT (new.directory, new.name, new.keywords, new.camera, new.place)
BEGIN
    UPDATE text_index SET terms = (SELECT terms FROM file_terms WHERE file_id = new.file_id)
    WHERE rowid = new.file_id;
END;
CREATE TRIGGER text_moved AFTER UPDATE OF path ON directories WHEN old.path != new.path BEGIN
    UPDATE text_index SET terms = (SELECT terms FROM file_terms WHERE file_id = text_index.rowid)
    WHERE rowid IN (SELECT file_id FROM files WHERE directory = new.id);
END;
CREATE TRIGGER text_removed AFTER DELETE ON files BEGIN
    DELETE FROM text_index WHERE rowid = old.file_id;
END;
