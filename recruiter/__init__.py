"""The recruiter's tools: a report from an interview's log, and the candidate's copy of a skeleton."""
