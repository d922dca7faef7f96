"""A job for each verb: a short function that calls the stages in order, and writes nothing."""
