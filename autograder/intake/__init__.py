"""From an LMS download or a folder to `submitted/STUDENT/ASSIGNMENT/`, with a record of what was done."""
