"""One module for each subject. Any that has a `blueprint` is served."""
