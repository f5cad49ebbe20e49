"""What the commands do. The file NAME.py holds the function `lfsim.NAME`, which `lfsim NAME` calls too."""
