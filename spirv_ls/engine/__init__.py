"""What keeps an analysis in step with edits: the index of a text, and the recording of what each check reads."""
