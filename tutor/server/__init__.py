"""What a server process needs: its backends, data folder, start-up, health and job process."""
