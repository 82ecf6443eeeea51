"""Revenue audit: the house's practice, the count room, the books' reports and closing a day."""
