"""What a job needs round its stages: a session, a folder and its lock."""
