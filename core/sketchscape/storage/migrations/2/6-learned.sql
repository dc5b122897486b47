-- Finds may hold words, and taught labels may be learnt from the words model's features too.

ALTER TABLE finds ADD COLUMN words TEXT;  -- a JSON list; see finds.py

ALTER TABLE taught_labels ADD COLUMN serial INTEGER NOT NULL DEFAULT 0;  -- never used again
ALTER TABLE taught_labels ADD COLUMN words_model TEXT;
ALTER TABLE taught_labels ADD COLUMN words_head BLOB;
UPDATE taught_labels SET serial = code;

-- 1 if the photo was given as one with the label, 0 if as one without, NULL if it was only painted.
ALTER TABLE lessons ADD COLUMN example INTEGER;
ALTER TABLE lessons ADD COLUMN words_model TEXT;
ALTER TABLE lessons ADD COLUMN embeddings BLOB;
UPDATE lessons SET example = shows WHERE strokes IS NULL;

-- No thumbnail of a photo outlasts the photo. What the lesson taught stays, in its features.
CREATE INDEX lessons_by_picture ON lessons (fingerprint);
UPDATE lessons SET jpeg = x''
WHERE strokes NOT NULL AND fingerprint NOT IN (SELECT picture_key FROM photos);
CREATE TRIGGER lesson_photo_removed AFTER DELETE ON photos
WHEN NOT EXISTS (SELECT * FROM photos WHERE picture_key = old.picture_key)
BEGIN
    UPDATE lessons SET jpeg = x'' WHERE fingerprint = old.picture_key;
END;
