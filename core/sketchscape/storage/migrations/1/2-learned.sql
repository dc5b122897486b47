-- What the user taught and remembered. It names photos by fingerprint, so that it follows a moved
-- file and outlives any indexing. Grids are 64x64 codes, packed as label maps are.

CREATE TABLE finds (
    id INTEGER PRIMARY KEY,
    fingerprint BLOB NOT NULL,
    outline BLOB NOT NULL,  -- all that a search needs of the sketch; see outlines.py
    labels BLOB NOT NULL,
    colours BLOB NOT NULL
);
CREATE INDEX finds_by_photo ON finds (fingerprint, id, outline);

CREATE TABLE taught_labels (
    code INTEGER PRIMARY KEY,
    glyph TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL UNIQUE,
    colour TEXT NOT NULL,
    model TEXT NOT NULL,  -- whose features `head` was fitted to
    head BLOB NOT NULL
);

-- A lesson holds its own copy of the photo, from which any later model can learn it again.
CREATE TABLE lessons (
    label INTEGER NOT NULL REFERENCES taught_labels ON DELETE CASCADE,
    fingerprint BLOB NOT NULL,
    shows INTEGER NOT NULL,  -- whether the label is anywhere in the photo
    strokes BLOB,            -- 1 where it is and 0 where it is not; NULL if the user did not say
    jpeg BLOB NOT NULL,
    model TEXT NOT NULL,
    features BLOB NOT NULL,
    PRIMARY KEY (label, fingerprint)
);

-- Built-in labels painted over a photo's own.
CREATE TABLE corrections (
    fingerprint BLOB PRIMARY KEY,
    labels BLOB NOT NULL
);

-- Rating or tagging a photo rewrites its file, and so its fingerprint, but not what it shows.
CREATE TRIGGER photo_retagged AFTER UPDATE OF photo ON files
WHEN old.photo != new.photo
    AND (SELECT miniature FROM maps WHERE photo = old.photo)
      = (SELECT miniature FROM maps WHERE photo = new.photo)
BEGIN
    INSERT INTO finds (fingerprint, outline, labels, colours)
    SELECT after.fingerprint, outline, labels, colours
    FROM photos AS before JOIN finds USING (fingerprint), photos AS after
    WHERE before.id = old.photo AND after.id = new.photo
        AND NOT EXISTS (SELECT * FROM finds WHERE fingerprint = after.fingerprint);
    INSERT INTO corrections
    SELECT after.fingerprint, labels
    FROM photos AS before JOIN corrections USING (fingerprint), photos AS after
    WHERE before.id = old.photo AND after.id = new.photo
        AND NOT EXISTS (SELECT * FROM corrections WHERE fingerprint = after.fingerprint);
    UPDATE lessons SET fingerprint = (SELECT fingerprint FROM photos WHERE id = new.photo)
    WHERE fingerprint = (SELECT fingerprint FROM photos WHERE id = old.photo)
        AND label NOT IN (SELECT label FROM lessons JOIN photos USING (fingerprint) WHERE id = new.photo);
END;
