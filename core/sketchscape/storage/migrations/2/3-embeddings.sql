-- What the words model made of each photo.

ALTER TABLE state ADD COLUMN words_on INTEGER NOT NULL DEFAULT 0;

CREATE TABLE embeddings (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    model TEXT NOT NULL,
    from_thumbnail INTEGER NOT NULL,  -- made while the photo was offline
    packed BLOB NOT NULL
);
CREATE INDEX embeddings_by_model ON embeddings (model, from_thumbnail);

-- While a photo has a row here, it stands in for its `probabilities` and its label map.
CREATE TABLE improved_labels (
    photo INTEGER PRIMARY KEY REFERENCES embeddings ON DELETE CASCADE,
    present INTEGER NOT NULL,
    planes BLOB NOT NULL,
    label_map BLOB NOT NULL
);

CREATE TRIGGER embeddings_added AFTER INSERT ON embeddings BEGIN
    UPDATE photos SET token = random() WHERE id = new.photo;
END;
CREATE TRIGGER embeddings_removed AFTER DELETE ON embeddings BEGIN
    UPDATE photos SET token = random() WHERE id = old.photo;
END;
