"""How the data is looked at: which axes, how close, and what is drawn over it."""

from collections.abc import Callable
from dataclasses import replace

from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.engine import Derived, Jobs
from kmeans_tui.errors import InputError
from kmeans_tui.plot.backdrop import SMALLEST, Backdrop, make_backdrop
from kmeans_tui.plot.plane import Box, Direction, Plane, make_plane

ZOOM = 1.5
MOST_ZOOM = 1e12
PAN = 0.3


class Camera:
    def __init__(self, jobs: Jobs, changed: Callable[[], None]) -> None:
        self.regions = False
        self._dataset: Dataset | None = None
        self._direction = Direction()
        self._box: Box | None = None
        self._plane: Derived[Plane] = Derived(jobs, changed)
        self._backdrop: Derived[Backdrop] = Derived(jobs, changed, interrupt=False)

    def aim_at(self, dataset: Dataset, direction: Direction) -> None:
        """The axes stay if the features do."""
        if self._dataset is None or self._dataset.features != dataset.features:
            self._direction = direction
        self._dataset, self._box = dataset, None
        self._plane.forget()
        self._backdrop.forget()

    def reconcile(self) -> None:
        dataset, direction = self._dataset, self._direction
        if dataset is not None:
            self._plane.request(direction, lambda: make_plane(dataset, direction))

    def frame(
        self, size: tuple[int, int], marker: str, zoomed: bool = True, true_shape: bool = True
    ) -> None:
        """Have a backdrop made for a pane of this size."""
        plane = self.plane
        if plane and size[0] >= SMALLEST[0] and size[1] >= SMALLEST[1]:
            box = self._box if zoomed and self._box else plane.whole
            wanted = plane, box, size, marker, true_shape
            self._backdrop.request(wanted, lambda: make_backdrop(*wanted))

    @property
    def is_working(self) -> bool:
        return self._plane.is_working or self._backdrop.is_working

    @property
    def plane(self) -> Plane | None:
        return self._plane.value

    def backdrop(self, size: tuple[int, int]) -> Backdrop | None:
        """The one that was framed or, until that is ready, the last one of this data and size."""
        latest = self.last_backdrop
        return latest if latest and latest.size == size else None

    @property
    def last_backdrop(self) -> Backdrop | None:
        return self._backdrop.latest

    def next_feature(self, across: bool) -> None:
        """Put the next feature across, or else upwards. With only two, they swap."""
        count, now = self._several_features(), self._direction
        if now.components:
            self._turn(replace(now, components=False))
            return
        this, other = (now.x, now.y) if across else (now.y, now.x)
        following = (this + 1) % count
        if count == 2:
            following, other = other, this
        elif following == other:
            following = (following + 1) % count
        self._turn(Direction(following, other) if across else Direction(other, following))

    def toggle_components(self) -> None:
        self._several_features()
        self._turn(replace(self._direction, components=not self._direction.components))

    def zoom(self, inwards: bool, towards: tuple[float, float] | None = None) -> None:
        if not (plane := self.plane):
            return
        whole, bulk, box = plane.whole, plane.bulk, self._box or plane.whole
        squash = max(whole.half_width / bulk.half_width, whole.half_height / bulk.half_height)
        if inwards and not (self._box or towards) and squash > 2:
            # Outliers have squashed the picture, so go straight to the rest.
            self._box = bulk
            return
        factor = ZOOM if inwards else 1 / ZOOM
        x, y = towards or (box.x, box.y)
        box = replace(box, x=x + (box.x - x) / factor, y=y + (box.y - y) / factor).zoomed(factor)
        if (
            box.half_width >= whole.half_width * 0.999
            and box.half_height >= whole.half_height * 0.999
        ):
            self._box = None
        elif box.half_width * MOST_ZOOM > bulk.half_width:
            self._box = box

    def pan(self, right: int, up: int) -> None:
        if plane := self.plane:
            self._box = (self._box or plane.whole).panned(right * PAN, up * PAN)

    def shift(self, right: float, up: float) -> None:
        """Pan by a distance on the plane."""
        if plane := self.plane:
            box = self._box or plane.whole
            self._box = replace(box, x=box.x + right, y=box.y + up)

    def reset(self) -> None:
        self._box = None

    def _several_features(self) -> int:
        if self._dataset is None or len(self._dataset.features) < 2:
            raise InputError("There is only one feature, so there are no other axes.")
        return len(self._dataset.features)

    def _turn(self, direction: Direction) -> None:
        self._direction, self._box = direction, None
