"""Painting over a photo: what teaching a brush and correcting the photo's labels share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widget import Widget

from sketchscape.results import Photo
from sketchscape.sketching.editor import Editor
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.keys.actions import Binding
from sketchscape_tui.app.keys.asking import Teaching
from sketchscape_tui.app.screens.editor import EditorScreen
from sketchscape_tui.app.widgets.canvas import Canvas
from sketchscape_tui.app.widgets.lesson_layout import LessonLayout
from sketchscape_tui.app.widgets.palette import Palette
from sketchscape_tui.render.text import printable

if TYPE_CHECKING:
    from PIL.Image import Image


class LessonScreen(EditorScreen):
    """Subclasses implement `learn`, and set `kept` once the library has the strokes."""

    def __init__(self, photo: Photo, thumbnail: "Image", editor: Editor, beside: Widget) -> None:
        canvas = Canvas(editor, printable(photo.path.stem), backdrop=thumbnail)
        super().__init__(canvas, Palette(canvas))
        self.photo = photo
        self.kept = editor.sketch.labels
        self._body = LessonLayout(canvas, self.palette, beside, thumbnail.size)

    def learn(self, strokes: Sketch) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self._body.share_out()
        yield from (self._body, self.footer)

    def on_resize(self) -> None:
        self._body.share_out()

    def on_screen_resume(self) -> None:
        self._body.share_out()

    def key_bindings(self) -> Iterator[Binding]:
        yield from self.canvas.shape_bindings()
        yield Teaching.learn.bind(self._finish_and_learn)
        yield Teaching.leave_lesson.bind(self._leave)
        yield from self.canvas.key_bindings()

    def unsaved(self) -> str | None:
        if (self.canvas.editor.preview.labels == self.kept).all():
            return None
        return f"Your strokes are not kept yet: {self.app.keymap.main(Teaching.learn)} keeps them."

    async def may_leave(self) -> bool:
        """Refuse once, if that would lose strokes."""
        self.canvas.finish()
        await self.app.writes_finished()
        loss = self.unsaved()
        return not loss or self.app.insists(f"{loss} Leave again to drop them.")

    def _finish_and_learn(self) -> None:
        self.canvas.finish()
        self.learn(self.canvas.editor.sketch)

    async def _leave(self) -> None:
        if await self.may_leave():
            await self.app.pop_screen()
