// The entry point of this page.
