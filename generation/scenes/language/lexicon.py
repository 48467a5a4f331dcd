"""Reduces a typed question to the grammar's words: synonyms, plurals, contractions and courtesy."""

import re
import unicodedata

from generation.scenes.language.logic import ATTRIBUTE_OF

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_NOUNS = {
    "circle": "ring o oval loop",
    "cross": "x ex",
    "zigzag": "z zed zee",
    "wedge": "v vee chevron",
    "fork": "psi ψ trident pitchfork",
    "thing": "object item character figure drawing mark doodle element glyph sign",
    "letter": "symbol",
    "colour": "color hue",
    "kind": "type sort",
    "number": "amount quantity",
    **dict.fromkeys(
        ("shape", "size", "one", "square", "rectangle", "star", "heart", "diamond"), ""
    ),
}
_SYNONYMS = {
    "is": "are r be appear appears occur occurs exist exists lie lies sit sits",
    "do": "does",
    "have": "has having",
    "a": "an",
    "the": "these those this",
    "what": "wat",
    "you": "u",
    "every": "each",
    "and": "but & plus",
    "large": "big huge",
    "small": "little tiny",
    "larger": "bigger greater",
    "smaller": "tinier littler",
    "largest": "biggest",
    "smallest": "tiniest littlest",
    "fewer": "less",
    "above": "over",
    "below": "under beneath underneath",
    "top": "upper",
    "highest": "topmost uppermost",
    "lowest": "bottommost lowermost",
    "closer": "nearer",
    "closest": "nearest",
    "farther": "further",
    "farthest": "furthest",
    "centre": "center middle",
    "quarter": "quadrant",
    "picture": "image scene pic photo screen canvas page frame board",
    "coloured": "colored",
    "different": "distinct unique differing",
    "same": "matching",
    "exactly": "precisely",
    "only": "just",
    "touching": "touch touches overlap overlaps overlapping",
    "share": "shares sharing",
    "match": "matches",
    "except": "besides excluding",
    "missing": "absent",
    "among": "amongst",
    "to": "toward towards",
    "shaped circle": "round circular",
    "any thing": "anything something",
    "every thing": "everything",
    "no thing": "nothing",
    "a other": "another",
    "at least 2": "multiple",
    "what is": "whats",
    "there is": "theres",
    "that is": "thats",
    "is not": "isnt arent",
    "do not": "dont doesnt",
    "it s": "its",
    "the thing s": "they them",
    "number": "#",
    "second": "2nd",
    "third": "3rd",
    **{str(number): word for number, word in enumerate(_NUMBERS.split()) if word != "one"},
}
_WORDS = {
    **{word: meant for meant, words in _SYNONYMS.items() for word in words.split()},
    **{f"{value}s": f"{value} thing s" for value, name in ATTRIBUTE_OF.items() if name == "color"},
    **{
        word + ending: meant + " s" * bool(ending)
        for meant, words in _NOUNS.items()
        for word in (meant, *words.split())
        for ending in ("", "es" if word.endswith(("s", "x")) else "s", "s" * (word == "x"))
    },
}


def _any_of(*attributes: str) -> str:
    return f"(?:{'|'.join(value for value, name in ATTRIBUTE_OF.items() if name in attributes)})"


_SLOTS = {
    "SHAPE": _any_of("shape"),
    "COLOUR": _any_of("color"),
    "VALUE": _any_of("color", "size"),
    "ATTRIBUTE": "(?:colour|size|shape|kind)",
    "SIMPLE": f"(?:{_any_of('color', 'size')} )*(?:{_any_of('shape')}|thing|shape|one)",
    "OFTEN": "common|commonly|frequent|frequently|popular|often|numerous",
    "PICTURE": "(?:the |that )?(?:whole )?picture",
    "TOWARDS": "(?:over )?(?:(?:to|on|at) )?(?:the )?",
}
_COURTESY = (
    "(?:hi|hello|hey|ok|okay|so|now|well|and|um|hmm|please|pls|kindly|quick question|question"
    "|excuse me|sorry|true or false|yes or no|(?:can|could|would|will) you(?! (?:see|spot|find|say"
    " that))|tell me|tell|let me know|give me|show me|say|check|do you (?:know|think)"
    "|i (?:wonder|(?:was|am) wondering|(?:want|would like|need) to know|am curious)"
    "|is it (?:true|the case)(?: that)?|if|whether)"
)
_ENDINGS = "(?:please|pls|thanks|thank you|thx|for me|or not|yes or no|true or false|at all|in all)"

# In order. Each pattern matches whole words, and may use the names in _SLOTS.
_REWRITES = (
    ("zig zag(s?)", r"zigzag \1"),
    (f"^(?:{_COURTESY} )+(?=\\S)", ""),
    (f"{_ENDINGS}(?: {_ENDINGS})*$", ""),
    (
        "^(?:do|can) (?:you|i) (?:see|spot|find)|^(?:do )?PICTURE (?:have|contain|show|include)s?",
        "is there",
    ),
    ("^do (?:we|you|the) have|^(?:have (?:you|we) )?got", "is there"),
    ("^there is(?!.* what)", "is there"),
    ("(?<!\\S)the(?= (?:is|have|do|all)\\b|$)", "the thing s"),  # from "these"
    ("(?:(?:do|can) )?(?:you|i|we) (?:see|spot|count|find)|do we have", "is"),
    ("do PICTURE (?:have|contain|show|include|use)", "is"),
    ("(?:in|on|of|within|from) PICTURE|in total|altogether|all together|overall|combined", ""),
    ("(?<!the )total$|(?:in |on )?here|anywhere|somewhere|also|located|positioned|placed", ""),
    ("present|visible|shown|drawn|used|represented|pictured|displayed|called|named", ""),
    ("actually|really|(?:would|do) you (?:say|think)|^in(?= what)|(?:in|for)$", ""),
    ("have been|do it have$|shows? up|(?<=^what colour )is for", "is"),
    ("(?:is|do) not(?: is| there)?$", "is missing"),
    ("total number|(?<=the )(?:total )?count(?= of)", "number"),
    ("^count (?:up )?(?=how many)", ""),
    (
        "^count (?:all )?(?:of )?(?:the )?(?:number of )?(?=\\S)|^(?:what|which) number of",
        "how many ",
    ),
    ("^(?:name|list|identify)", "what is"),
    ("^which|(?<=is )which|(?<=have )which", "what"),
    ("^((?:of|among|out of) .*?) which(?! .* which)", r"\1 what"),
    ("which", "that"),
    ("out of", "of"),
    ("(?<=\\S )there is|(?<=\\S )is there", "is"),
    ("is that (?:s )?(is|have)", r"\1"),
    ("^how (?:large|small)", "what size"),
    ("(and|or) is it", r"\1"),
    # Shapes and colours
    ("(?:different )?kind( s)? of (?:shape|letter|thing)(?: s)?", r"kind\1"),
    ("^what kind", "what shape"),
    ("(same|different) letter", r"\1 shape"),
    ("(?:letter|letter s) (SHAPE)", r"\1"),
    ("letter", "thing"),
    ("(?:shaped like|in the shape of) a (SHAPE)", r"shaped \1"),
    ("(?<!shaped )(SHAPE) (?:shaped|like)(?! SHAPE)", r"shaped \1"),
    ("(?<!shaped )(SHAPE) (?:shape|thing)", r"\1"),
    ("(?:coloured|in|the colour) (COLOUR)", r"\1"),
    ("(?:have|is) (?:a )?(COLOUR)(?: colour)?(?=$| and| or)", r"is \1"),
    ("^((?:what is )?(?:the )?(?:VALUE )*SHAPE) (colour|size)$", r"\1 s \2"),
    ("^(what (?:colour|size) is .*(?:SHAPE|thing|shape|one)) (?:VALUE )+or VALUE$", r"\1"),
    ("(VALUE) (?:coloured|sized|in colour|in size)", r"\1"),
    ("(?<=is )(?:of )?(?:a )?(small|large) size$", r"\1"),
    ("(larger|smaller|largest|smallest) in size", r"\1"),
    ("(same|different) (?:coloured)", r"\1 colour"),
    ("(same|different) (?:sized)", r"\1 size"),
    ("thing else", "other thing"),
    ("what else", "what other thing"),
    ("the (?:others|rest)(?! of)", "the other thing s"),
    ("(?<!^is )(any|no|every) thing (VALUE)(?! (?:and|or|thing|SHAPE)\\b)", r"\1 \2 thing"),
    ("(?:other than|apart from|aside from|not counting|except for)", "except"),
    (
        "^(except the SIMPLE(?: s)?) ((?:how many|is there|is|what)"
        "(?: (?:any|a|all the|all|every|no|of the|other))* SIMPLE(?: s)?)",
        r"\2 \1",
    ),
    # Likeness
    (
        "share (?:a|the same|the|their|it s) (?=ATTRIBUTE (?:with|as)\\b|ATTRIBUTE(?: s)?$)",
        "have same ",
    ),
    ("share (?:a|the same|the) (ATTRIBUTE) and", r"have same \1 and"),
    ("(?:share|match) the (ATTRIBUTE) of", r"have same \1 as"),
    ("(?:share|match) (the .+?) s (ATTRIBUTE)$", r"have same \2 as \1"),
    ("match (the .+?) in (ATTRIBUTE)$", r"have same \2 as \1"),
    ("match in (ATTRIBUTE)", r"have same \1"),
    ("differs? in (ATTRIBUTE)", r"have different \1"),
    ("(?:a|an) (ATTRIBUTE) in common", r"same \1"),
    ("(?:equal|identical|alike|the same) in (ATTRIBUTE)", r"same \1"),
    ("different in (ATTRIBUTE)", r"different \1"),
    ("equally (?:large|small)", "same size"),
    ("equal to", "same as"),
    ("equal (?=number|ATTRIBUTE)", "same "),
    ("identical(?= to|$)", "same size colour shape"),
    ("(?:the|a) (?:exact )?(same|different)", r"\1"),
    ("exactly same", "same"),
    ("(than (the SIMPLE) or same size)$", r"\1 as \2"),
    ("(same size as (the SIMPLE) or (?:larger|smaller))$", r"\1 than \2"),
    ("^(what (?:thing|shape) s (?:is|have) same ATTRIBUTE)$", r"\1 as any other thing"),
    ("^is the number(?: s)? of (.+ and .+) (?:equal|same)$", r"is there same number of \1"),
    ("(?<=[0-9] )of same", "thing s of same"),
    ("(same|different)(.*?) (?:as|from|to) (?:every other|one a other)$", r"\1\2"),
    ("touching(?: every other| one a other)?$", "touching any other thing"),
    ("(?:the )?most (?:OFTEN)|the most(?: of| times)?$|most$", "commonest"),
    ("(?:the )?least (?:OFTEN)|the (?:least|fewest)(?: of)?$|least$", "rarest"),
    ("dominant|predominant|(?<=^what size is )more common$", "commonest"),
    ("(more|fewer) (?:OFTEN)", r"\1 of"),
    ("^is (?!there)(.+) (more|fewer) of than", r"is there \2 \1 than"),
    ("^(is there more SHAPE s than) any (?:other thing|other shape)$", r"\1 any other shape"),
    (
        "(?:is )?(?:more than once|multiple times|at least 2 times|repeated|repeats?)$",
        "is repeated",
    ),
    (
        "^(?:is|do) (?:there )?(?:any|a) (ATTRIBUTE)(?: s)?(?: that(?: s)?)? is repeated",
        r"is any 2 thing s same \1",
    ),
    (
        "^is (?:there )?(?:all|every) (?:5 |the )*(colour|shape)(?: s)?$",
        r"is there 5 different \1 s",
    ),
    (
        "^is (?:there )?(?:any|a) (colour|shape)(?: s)? missing$",
        r"is there fewer than 5 different \1 s",
    ),
    # Places
    ("(left|right) hand", r"\1"),
    ("closest the", "closest to the"),
    ("closer the (top|bottom)(?= the| than|$)", r"closer to the \1"),
    ("last (SIMPLE) on the (right|left)", r"\2most \1"),
    ("^between (the SIMPLE) and (the SIMPLE) (?:what|that) (.+)", r"what \3 \1 or \2"),
    ("(?:to|on) (the SIMPLE) s (left|right)", r"\2of \1"),
    ("((?:first|second|third) SIMPLE) (?:on|at) the", r"\1 from the"),
    ("(left|right) most", r"\1most"),
    ("top most", "highest"),
    ("bottom most", "lowest"),
    ("(?:farthest|most) TOWARDS(left|right)(?: side)?", r"\1most"),
    ("(?:(?:on|at|to) the )?(?:far|very|extreme) (left|right)(?: side)?", r"\1most"),
    (
        "closest to the (left|right)(?: edge| side)?(?! (?:SHAPE|VALUE|thing|shape|one)\\b)",
        r"\1most",
    ),
    ("(?:highest|farthest) up|(?:(?:at|on) the )?very top", "highest"),
    ("(?:lowest|farthest) down|(?:(?:at|on) the )?very bottom", "lowest"),
    ("closest to the top(?: edge)?(?! (?:SHAPE|VALUE|thing|shape|one|left|right)\\b)", "highest"),
    ("closest to the bottom(?: edge)?(?! (?:SHAPE|VALUE|thing|shape|one|left|right)\\b)", "lowest"),
    ("(?:farther|more) TOWARDS(left|right)", r"\1er"),
    ("(?:higher|farther) up|closer to the top(?= than| the|$)", "higher"),
    ("(?:lower|farther) down|closer to the bottom(?= than| the|$)", "lower"),
    ("farthest away", "farthest"),
    ("farther away", "farther"),
    ("on top of", "above"),
    ("(?:to|on) it s (left|right)", r"\1of it"),
    ("TOWARDStop (left|right) of", r"above and \1of"),
    ("TOWARDS(?:bottom|lower) (left|right) of", r"below and \1of"),
    ("TOWARDS(left|right) (or|and) TOWARDS(left|right)(?: side)? of", r"\1of \2 \3of"),
    ("TOWARDS(left|right) (or|and) (above|below)", r"\1of \2 \3"),
    ("(?<!from the )TOWARDS(left|right)(?: side)? of", r"\1of"),
    ("((?:in|on|at) the )lower(?= half)", r"\1bottom"),
    # Numbers
    ("none of", "no of"),
    ("(every|what) one(?: s)? of", r"\1 of"),
    ("(?<!least )(?<!than )(?<!only )(?<!exactly )(?<!most )(?:any )?one of", "any of"),
    ("(?:only )?a single", "exactly one"),
    ("a pair of", "2"),
    ("(?:a|the) majority of", "most of"),
    ("only as many", "exactly as many"),
    ("of every", "of each"),  # asks for several answers, so it is made an unknown word
    # A list's commas are gone, so each gap takes the list's last conjunction.
    ("(COLOUR)(?= (?:COLOUR )+(and|or) COLOUR)", r"\1 \2"),
    ("(SHAPE s)(?= (?:SHAPE s )+(and|or) SHAPE s)", r"\1 \2"),
    ("(a SIMPLE)(?= (?:a SIMPLE )+(and|or) a)", r"\1 \2"),
    ("((?:^is|is \\w+e(?:r|st)) the SIMPLE)(?<!closer)(?= the SIMPLE (and|or) the)", r"\1 \2"),
)


def _compiled(pattern: str) -> re.Pattern[str]:
    filled = re.sub("|".join(_SLOTS), lambda slot: _SLOTS[slot[0]], pattern)
    return re.compile(rf"\b(?:{filled})\b")


_RULES = [(_compiled(pattern), replacement) for pattern, replacement in _REWRITES]
_ONE = _compiled(  # as a noun, and not as a number
    r"(VALUE|SHAPE|the|what|other|every|(?:left|right)most|(?!fewer|other)\w+(?:er|est)|top|bottom"
    r"|left|right|second|third|first)(?<!under)(?<!over)(?<!either) one|one(?= s\b)"
)
_ANTECEDENT = _compiled("(what |VALUE )?(SHAPE)(?: s)?( the)?")
NOUNS = tuple(noun + ending for noun in _NOUNS for ending in ("", "s"))  # to suggest for a typo


def sentences(text: str) -> list[list[str]]:
    """The question in the grammar's words: once, or twice where "one" could stand for two nouns."""
    words = " ".join(_WORDS.get(word, word) for word in _split(text))
    for pattern, replacement in _RULES:
        words = " ".join(pattern.sub(replacement, words).split())
    variants = (_ONE.sub(rf"\1 {noun}", words) for noun in _nouns_for_one(words))
    return [["1" if word == "one" else word for word in each.split()] for each in variants]


def _split(text: str) -> list[str]:
    """Words, and any sign that is not punctuation, so that nothing with a meaning is dropped."""
    text = re.sub("[’`´]", "'", unicodedata.normalize("NFKC", text).casefold())
    text = re.sub(r",\s*(?:right|correct)\W*$", "", text)
    for short, long in (("n't", " not"), ("'re", " are"), ("i'd", "i would"), ("i'm", "i am")):
        text = text.replace(short, long)
    text = re.sub(r"\bin (the|this) (drawing|figure)\b", "in the picture", text)
    text = re.sub(r"(?<=\w )(?<!is )(that|which)(?= (are|have|do)\b| (are|do)nt)", r"\1 s", text)
    text = re.sub(r"\b(what|that|there|which)'s\b", r"\1 is", text)
    return re.findall(r"(?<!\w)-\d+|\d+\.\d+|\w+|[^\w\s?!.,;:'\"“”‘()–—-]", text)


def _nouns_for_one(words: str) -> list[str]:
    """In "more red circles than blue ones" the ones are circles. Elsewhere they may be anything."""
    one = _ONE.search(words)
    earlier = list(_ANTECEDENT.finditer(words[: one.end()])) if one else []
    if not one or not earlier or (earlier[-1][3] and not earlier[-1][1]):
        return ["thing"]
    marker, shape, _ = earlier[-1].groups()
    is_plural = words[one.end() :].split()[:1] == ["s"]
    return [shape] if marker == "what " or (marker and is_plural) else [shape, "thing"]
