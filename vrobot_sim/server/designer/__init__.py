"""What the designer asks of the server. Its draft lives in the page, so nothing here is kept between requests."""
