"""Plain HTTP, proxies, and where requests are really sent."""
