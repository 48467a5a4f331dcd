"""What a question means, as a tree: properties of characters, groups of them, and what is asked."""

from dataclasses import dataclass

from generation.scenes.programs import RELATIONS
from generation.scenes.world import ATTRIBUTES

# Visitors ask about these too, and no scene has them.
ABSENT = {
    "color": ("purple", "pink", "brown", "white"),
    "shape": ("square", "rectangle", "star", "heart", "diamond"),
}
ATTRIBUTE_OF = {
    value: name for name, values in ATTRIBUTES.items() for value in (*values, *ABSENT.get(name, ()))
}
SIZE_SCALES, DISTANCE_SCALES = ("larger", "smaller"), ("closer", "farther")
SCALES = (*RELATIONS, *SIZE_SCALES, *DISTANCE_SCALES)  # on which characters can be ranked
REFLEXIVE = (
    "alike",
    "is",
    "other",
    "among",
)  # the relations that also set a character beside itself
UNIVERSAL = ("those", "all")
HALF = 0.5  # as a group's number, it stands for half of the group


@dataclass(frozen=True)
class Has:
    """A size, a colour or a shape."""

    value: str


@dataclass(frozen=True)
class Not:
    inner: "Property"


@dataclass(frozen=True)
class All:
    parts: tuple["Property", ...]


ANY = All(())


@dataclass(frozen=True)
class Either:
    """A union. Its word says whether it can also be a list ("and") or a choice ("or")."""

    parts: tuple["Property", ...]
    word: str = "either"


@dataclass(frozen=True)
class Related:
    """`relation` is one of SCALES or REFLEXIVE, or "same", "different" or "touching"."""

    relation: str
    group: "Groups"
    attributes: tuple[str, ...] = ()  # that are the same, alike or different
    anchor: "Anchor | None" = None


@dataclass(frozen=True)
class Area:
    """A half or a quarter of the picture or, with a `reach` of a third, a corner."""

    sides: tuple[str, ...]
    reach: float = 1 / 2
    is_vague: bool = False  # "on the left", which of one character means the leftmost


@dataclass(frozen=True)
class Most:
    """A superlative. `among` is None until the phrase around it has been read."""

    scale: str
    among: "Property | None" = None
    rank: int = 1
    anchor: "Anchor | None" = None
    allows_ties: bool = False


@dataclass(frozen=True)
class Only:
    inner: "Property"


@dataclass(frozen=True)
class Other:
    """Not the character that is being compared with these."""


Property = Has | Not | All | Either | Related | Area | Most | Only | Other


@dataclass(frozen=True)
class Group:
    """`quantifier` is "the" for one character, "those" for several, "all", "some", "no", or a key
    of `evaluating.COMPARISONS`. With "those" and "all", a number is how many there must be."""

    quantifier: str
    inner: Property = ANY
    number: float = 0


IT = Group("it")


@dataclass(frozen=True)
class Point:
    """The corner between two sides of the picture or, with none, its centre."""

    sides: tuple[str, ...] = ()


Anchor = Group | Point  # from which distances are measured


@dataclass(frozen=True)
class Joined:
    word: str  # "and", "or", "either" or "neither"
    groups: tuple["Groups", ...]


Groups = Group | Joined


@dataclass(frozen=True)
class Count:
    inner: Property


@dataclass(frozen=True)
class Kinds:
    """How many values of the attribute the group has."""

    attribute: str
    group: Groups


@dataclass(frozen=True)
class Surplus:
    larger: Count
    smaller: Count


@dataclass(frozen=True)
class Holds:
    group: Groups
    inner: Property = ANY


@dataclass(frozen=True)
class Compare:
    comparison: str
    first: Count | Kinds
    second: Count | Kinds | int


@dataclass(frozen=True)
class Alike:
    """`how` is "same", "distinct" (no two the same) or "varied" (not all the same)."""

    group: Groups
    attributes: tuple[str, ...]
    how: str


@dataclass(frozen=True)
class Query:
    attributes: tuple[str, ...]
    group: Groups


@dataclass(frozen=True)
class Which:
    inner: Property


@dataclass(frozen=True)
class Frequent:
    """The values that are "commonest", "rarest", "repeated" or "missing"."""

    how: str
    attribute: str


@dataclass(frozen=True)
class Leads:
    """Whether a value is commoner than each other value of its attribute."""

    value: str
    comparison: str  # "more than" or "at least"


@dataclass(frozen=True)
class Both:
    first: "Statement"
    second: "Statement"


Statement = Holds | Compare | Alike | Leads | Both


@dataclass(frozen=True)
class Choice:
    """An either-or question: each option's name, and what would make it the answer."""

    options: tuple[tuple[str, Statement], ...]


Question = Statement | Count | Kinds | Surplus | Query | Which | Frequent | Choice


def parts_of(inner: Property) -> tuple[Property, ...]:
    """What must all hold."""
    return inner.parts if isinstance(inner, All) else (inner,)


def all_of(*properties: Property) -> Property:
    """Their intersection, flat and without repeats."""
    parts = tuple(dict.fromkeys(part for each in properties for part in parts_of(each)))
    # In "other things above the cross", the relation says what they are other than.
    if any(anchor_of(p) or (isinstance(p, Related) and p.relation == "other") for p in parts):
        parts = tuple(part for part in parts if part != Other())
    return parts[0] if len(parts) == 1 else All(parts)


def anchor_of(inner: Property) -> Group | None:
    """The one character that the property relates others to, if there is such a one."""
    for part in parts_of(inner):
        match part:
            case Related(relation, Group("the") as group) if relation not in REFLEXIVE:
                return group
    return None


def is_existential(group: Group) -> bool:
    """Whether "GROUP is red" says the same as "there is a red GROUP"."""
    return group.quantifier not in ("the", "it", *UNIVERSAL) and group.number != HALF
