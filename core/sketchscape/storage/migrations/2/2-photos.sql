-- A photo's data may now change, photos with the same pixels share a key, and dates leave.

-- One row for each distinct content. An id is never used again.
CREATE TABLE new_photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token INTEGER NOT NULL DEFAULT (random()),  -- drawn again whenever the photo's data changes
    fingerprint BLOB NOT NULL UNIQUE,
    picture_key BLOB NOT NULL,  -- see `pictures`
    model TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL
);
INSERT INTO sqlite_sequence SELECT 'new_photos', seq FROM sqlite_sequence WHERE name = 'photos';
INSERT INTO new_photos
SELECT id, token, fingerprint, fingerprint, model, width, height FROM photos;
DROP TABLE photos;
PRAGMA legacy_alter_table = ON;  -- or the rename would stumble over what names `photos`
ALTER TABLE new_photos RENAME TO photos;
PRAGMA legacy_alter_table = OFF;
CREATE INDEX photos_by_model ON photos (model);
CREATE INDEX photos_by_picture ON photos (picture_key);

-- For each block of 256 ids, the sum of the low 48 bits of its photos' tokens.
-- It tells derived arrays where they are out of date. See derived.py.
CREATE TABLE checksums (block INTEGER PRIMARY KEY, total INTEGER NOT NULL);
INSERT INTO checksums SELECT id / 256, sum(token & 0xFFFFFFFFFFFF) FROM photos GROUP BY 1;

CREATE TRIGGER photo_added AFTER INSERT ON photos BEGIN
    INSERT INTO checksums VALUES (new.id / 256, new.token & 0xFFFFFFFFFFFF)
    ON CONFLICT (block) DO UPDATE SET total = total + excluded.total;
END;
CREATE TRIGGER photo_changed AFTER UPDATE OF token ON photos BEGIN
    UPDATE checksums SET total = total - (old.token & 0xFFFFFFFFFFFF) + (new.token & 0xFFFFFFFFFFFF)
    WHERE block = new.id / 256;
END;
CREATE TRIGGER photo_removed AFTER DELETE ON photos BEGIN
    UPDATE checksums SET total = total - (old.token & 0xFFFFFFFFFFFF) WHERE block = old.id / 256;
END;
