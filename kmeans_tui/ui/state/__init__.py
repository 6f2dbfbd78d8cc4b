"""What the app knows, apart from how it is shown. Nothing here imports Textual."""
