"""From files to one resolved experiment."""
