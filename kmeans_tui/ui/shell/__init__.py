"""The frame around the views: it takes input, keeps the state consistent, and draws."""
