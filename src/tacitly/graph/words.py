"""Which words carry content."""

_STOP_WORDS = """
    a an the this that these those some any no none every each either neither both all another
    other others such own same much many more most few fewer less least several enough lot lots
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    one ones someone somebody something anyone anybody anything everyone everybody everything
    nobody nothing who whom whose which what whoever whatever whichever when where why how
    whenever wherever here there now then
    be am is are was were been being have has had having do does did done doing
    get gets got gotten getting can cannot could may might must shall should will would ought
    not n't 's 'm 'd 're 've 'll ca wo ai gonna wanna gotta
    about above across after against along among around as at before behind below beside besides
    between beyond by despite down during except for from in inside into like near of off on onto
    out outside over per since than through throughout till to toward towards under until up upon
    via with within without
    and but or nor so yet if unless whether because although though while whereas however
    therefore thus hence moreover furthermore nevertheless meanwhile instead otherwise
    also too very quite rather just only even still already again ever never always often
    sometimes almost really actually perhaps maybe else once well
    oh ah uh um hm mhm yeah yes okay ok mr mrs ms dr etc e.g. i.e.
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def fold(word: str) -> str:
    """Even out case and apostrophes, keeping the country apart from the pronoun."""
    return "u.s." if word == "US" else word.casefold().replace("’", "'")


def is_content(folded: str) -> bool:
    """Whether a token is a word or number of two characters or more, and no stop word."""
    return len(folded) > 1 and folded[0].isalnum() and folded not in STOP_WORDS
