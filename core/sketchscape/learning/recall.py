def recall(query, ranking, finds, candidates, top):
    return ranking, set()
