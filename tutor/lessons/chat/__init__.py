"""The panel's built-in tutor: a tool-calling loop that runs within one request and keeps its state in the lesson."""
