set(where_tic_is https://example.com/tic.git)
