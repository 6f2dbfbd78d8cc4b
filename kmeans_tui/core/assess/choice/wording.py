"""The words for a decision."""

from kmeans_tui.core.assess.choice.decision import Decision, Findings, is_parted

ONLY_SEGMENTS = (
    "The clusters run into each other, so these are useful segments and not separate groups."
)


def headline(decision: Decision) -> str:
    k = decision.chosen.k
    if decision.basis == "no choice":
        return f"Use K={k}: there is nothing to compare it with."
    if decision.basis == "shapes":
        return f"Use K={k} only to segment: k-means is the wrong tool."
    if decision.structure == "none":
        return f"Use K={k} only to segment: there is no cluster structure."
    if decision.structure == "distinct":
        return f"Use K={k}: the groups are distinct."
    if decision.basis == "few rows":
        return f"Use K={k}: the groups are not clearly apart."
    return f"Use K={k}: the groups overlap."


def detail(decision: Decision, findings: Findings, distinct_rows: int, looks_further: bool) -> str:
    """Why, and what else to know. `distinct_rows` is counted to one past the largest K."""
    sentences = [
        _why(decision, findings, distinct_rows),
        _second(decision),
        _strays(decision),
        _range(decision, findings, distinct_rows, looks_further),
    ]
    return " ".join(filter(None, sentences))


def _why(decision: Decision, findings: Findings, distinct_rows: int) -> str:
    chosen = decision.chosen
    match decision.basis, decision.structure:
        case "no choice", _ if distinct_rows == 1:
            return "Every row is the same, so there is no cluster structure."
        case "no choice", _ if distinct_rows <= findings.by_k[-1].k:
            return "There are too few rows."
        case "no choice", _:
            return "No K that was tried parts the rows into groups."
        case "exact fit", _:
            return f"It fits exactly, since only {chosen.k} rows are distinct."
        case "few rows", _:
            return (
                f"It has the best silhouette ({chosen.silhouette:.2f}), "
                f"but with only {findings.rows} rows the evidence is thin."
            )
        case "elbow", "none" if chosen.k == findings.usual_elbow:
            return f"Data with no groups in it would score as well. K={chosen.k} is the elbow."
        case "elbow", "none":
            return "Data with no groups in it would score as well."
        case "elbow", _:
            return f"{ONLY_SEGMENTS} No K stands out in the scores, and this one is the elbow."
        case "shapes", _:
            return (
                "The rows form separate shapes, such as rings or bands, and straight borders "
                "cut across them. A method that follows density, such as DBSCAN, would suit them."
            )
        case "valleys", "distinct":
            return (
                "There are clear gaps between its clusters, and no other K with gaps fits better."
            )
        case "valleys", _:
            return (
                "The rows thin out between the clusters, but in places only a little, "
                "so take them as useful segments and not as separate groups."
            )
        case _:
            return f"{ONLY_SEGMENTS} This K describes the rows best."


def _second(decision: Decision) -> str:
    second = decision.second
    if second is None:
        return ""
    if decision.basis == "few rows":
        return f"K={second.k} is close."
    if second.k < decision.chosen.k:
        return f"K={second.k} is also good, as a coarser grouping."
    if is_parted(second):
        return f"K={second.k} is also good, as a finer grouping."
    return f"K={second.k} is also good, though some of its clusters overlap."


def _strays(decision: Decision) -> str:
    strays = decision.chosen.k - decision.chosen.groups
    if not strays:
        return ""
    clusters = "One of the clusters holds" if strays == 1 else f"{strays} of the clusters hold"
    return f"{clusters} only outliers, so check those rows for mistakes."


def _range(decision: Decision, findings: Findings, distinct_rows: int, looks_further: bool) -> str:
    first, last = findings.by_k[0].k, findings.by_k[-1].k
    wider = "try a wider range, or none at all"
    if decision.basis == "shapes":
        return ""
    if last < distinct_rows and (looks_further or last <= 2):
        return f"There may be more groups than {last}, the largest K tried: {wider}."
    if first > 2 and decision.chosen.k == first:
        return f"It is the smallest K tried: {wider}."
    return ""
