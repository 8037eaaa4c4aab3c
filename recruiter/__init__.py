"""The recruiter's command: reports from logs, grades of submissions, and the candidate's copy of an exercise."""
