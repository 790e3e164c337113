"""Shows what `classify --since` found."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from patentcat_projects.landscape.monitoring import News

_MOST_LISTED = 20


def show_news(news: "News") -> None:
    """The newest of the new families, and the counts by category."""
    from patentcat_cli.display import note, shortened, show_table
    from patentcat_projects.landscape.monitoring import NEW_FAMILY, NEW_MEMBER, SET_ASIDE

    new, grown, aside = (news.families[status] for status in (NEW_FAMILY, NEW_MEMBER, SET_ASIDE))
    newest = sorted(new, key=lambda family: family.date, reverse=True)[:_MOST_LISTED]
    rows = [
        (first.id or "", shortened(first.title, 60), "; ".join(f.categories), f.date, "; ".join(f.applicants[:2]))
        for f in newest
        for first in [news.patents[f.members[0]]]
    ]
    if rows:
        show_table(("new family", "title", "category", "date", "applicants"), rows)
    counts, members = news.by_category(NEW_FAMILY), news.by_category(NEW_MEMBER)
    names = sorted(counts.keys() | members.keys(), key=lambda name: (-counts[name], name))
    if names:
        header = "category", "new families", "known families with a new member"
        show_table(header, [(name, f"{counts[name]:,}", f"{members[name]:,}") for name in names], numbers=header[1:])
    note(
        f"New publications: {len(news.patents):,}. New families: {len(new):,}. Known families with a new member:"
        f" {len(grown):,}. Families set aside as off topic: {len(aside):,}."
    )
