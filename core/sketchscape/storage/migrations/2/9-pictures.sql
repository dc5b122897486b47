-- What the user made belongs to a picture, whatever becomes of its file's tags, name and place.

-- A picture's key is the fingerprint of the first file that was seen to show it. It is what
-- finds, corrections and lessons hold as their `fingerprint`. Rows outlive their photos.
CREATE TABLE pictures (
    key BLOB PRIMARY KEY,
    signature BLOB NOT NULL,  -- of the size and the miniature
    decoder TEXT NOT NULL DEFAULT 'format 1',  -- or else Pillow's version
    pixel_hash BLOB  -- of the decoded pixels; NULL for a photo from format 1
);
CREATE INDEX pictures_by_signature ON pictures (decoder, signature);

CREATE TABLE basket (
    position INTEGER PRIMARY KEY,
    picture_key BLOB NOT NULL,
    file INTEGER NOT NULL  -- the copy that was marked, which may have gone since
);
CREATE INDEX basket_by_picture ON basket (picture_key);

CREATE VIEW keys_in_use (key) AS
SELECT fingerprint FROM finds
UNION ALL SELECT fingerprint FROM corrections
UNION ALL SELECT fingerprint FROM lessons
UNION ALL SELECT picture_key FROM basket;

-- Reading all the miniatures of format 1 would make the upgrade slow. So such a photo gets its
-- row in `pictures` from the next refresh, or before that if its key comes into use.
CREATE TRIGGER key_used INSTEAD OF INSERT ON keys_in_use
WHEN NOT EXISTS (SELECT * FROM pictures WHERE key = new.key)
BEGIN
    INSERT INTO pictures (key, signature)
    SELECT picture_key, signature(width, height, miniature)
    FROM photos JOIN maps ON maps.photo = id
    WHERE picture_key = new.key LIMIT 1;
END;
CREATE TRIGGER find_added AFTER INSERT ON finds BEGIN
    INSERT INTO keys_in_use VALUES (new.fingerprint);
END;
CREATE TRIGGER correction_added AFTER INSERT ON corrections BEGIN
    INSERT INTO keys_in_use VALUES (new.fingerprint);
END;
CREATE TRIGGER lesson_added AFTER INSERT ON lessons BEGIN
    INSERT INTO keys_in_use VALUES (new.fingerprint);
END;
CREATE TRIGGER mark_added AFTER INSERT ON basket BEGIN
    INSERT INTO keys_in_use VALUES (new.picture_key);
END;
INSERT INTO pictures (key, signature)
SELECT picture_key, signature(width, height, miniature)
FROM photos JOIN maps ON maps.photo = id
WHERE picture_key IN keys_in_use ORDER BY id;

-- Two copies from format 1 may show one picture under two keys. Retagged, each keeps its own.
CREATE TRIGGER file_retagged AFTER UPDATE OF photo ON files WHEN old.photo != new.photo BEGIN
    UPDATE photos SET picture_key = (SELECT picture_key FROM photos WHERE id = old.photo)
    WHERE id = new.photo AND picture_key != fingerprint AND EXISTS (
        SELECT * FROM pictures AS given JOIN pictures AS own USING (signature)
        WHERE given.key = photos.picture_key AND own.pixel_hash IS NULL
            AND own.key = (SELECT picture_key FROM photos WHERE id = old.photo)
    );
END;
