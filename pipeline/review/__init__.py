"""What reviewers look at: the status, the HTML report, the notebooks' charts and the preview."""
