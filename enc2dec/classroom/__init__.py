"""What a class needs beside the pages: scenes, the links that carry them, and lessons."""
