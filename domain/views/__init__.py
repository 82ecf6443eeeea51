"""What people and programs are shown. Nothing here reveals a concealed face."""
