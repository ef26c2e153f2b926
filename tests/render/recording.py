"""A back end that only notes what it is asked to draw. It shows that figures need no Qt."""

from contextlib import nullcontext


class RecordingSurface:
    def __init__(self):
        self.calls = []

    def text_width(self, text, font):
        return 0.55 * font.pixels * len(text)

    def text_size(self, text, font, wrap_at=1e6):
        width = self.text_width(text, font)
        return min(width, wrap_at), 1.2 * font.pixels * (1 + width // wrap_at)

    def clipped(self, box):
        return nullcontext()

    def rotated(self, x, y, degrees):
        return nullcontext()

    def __getattr__(self, name):
        return lambda *arguments, **options: self.calls.append((name, *arguments, *options.values()))

    def drawn(self, name):
        return [call[1:] for call in self.calls if call[0] == name]
