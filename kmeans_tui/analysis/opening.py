"""From a source to a dataset, whole or as a sample."""

from kmeans_tui.analysis.progress import Report, silently
from kmeans_tui.data.features.dataset import Dataset, prepare
from kmeans_tui.data.read.source import Source
from kmeans_tui.settings.clustering import Settings

ROW_CHOICES = "where", "weight", "na"


def open_dataset(source: Source, settings: Settings, report: Report = silently) -> Dataset:
    """Every row or, if the data is too large for that, a weighted sample of them."""
    if not source.is_large:
        return prepare(source.table(), settings)
    from kmeans_tui.analysis.large.sampling import sampled

    table, sample = sampled(source, settings, report)
    return prepare(table, settings, sample)


def prepared_again(
    dataset: Dataset, before: Settings, settings: Settings, report: Report = silently
) -> Dataset:
    """The same data under other settings. Only another choice of rows draws a new sample."""
    sample = dataset.sample
    if sample and any(getattr(before, name) != getattr(settings, name) for name in ROW_CHOICES):
        return open_dataset(sample.source, settings, report)
    return prepare(dataset.values.table, settings, sample)
