"""Small programs with one bad index or a race, and near misses of both, whose truth a model works out."""
