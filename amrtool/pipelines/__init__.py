"""For each job, one validated options object and one `run`, shared by the commands and the API."""
