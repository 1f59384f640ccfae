"""Pairs of real words that differ by grammar or by region, which is not ours to correct."""

import re
from functools import lru_cache

_REGIONAL = [
    (re.compile(pattern), respelt)
    for pattern, respelt in (
        (r"(?<=...)our|(?<=od)our", "or"),
        (r"(?<=...[iy])s(?=e|ing|ation)", "z"),
        (r"(?<=..[tb])re(?=s?$)", "er"),
        (r"(?<=[aeiou].[aeiou]l)l|(?<=..[aeiou]..[aeiou]l)l", ""),
        (r"(?<=...en)c(?=e)|(?<=cti)c(?=e|ing)", "s"),
        (r"(?<=...og)ue|(?<=gram)me|(?<=dg)e(?=m)", ""),
        (r"[ao](?=e.{3})", ""),
        (r"(?<=.o)u(?=l[dt].{2})", ""),
    )
]
# The pairs that follow no rule.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    aeroplane:airplane ageing:aging aluminium:aluminum annexe:annex artefact:artifact aunty:auntie
    barrelled:barreled barrelling:barreling baulk:balk burnt:burned cancelled:canceled
    cancelling:canceling centred:centered cheque:check chilli:chili cosy:cozy despatch:dispatch
    dialled:dialed dialling:dialing disc:disk doughnut:donut draught:draft dreamt:dreamed
    duelled:dueled duelling:dueling dwelt:dwelled enquire:inquire enquiries:inquiries
    enquiring:inquiring enquiry:inquiry enrol:enroll focussed:focused focusses:focuses
    focussing:focusing fuelled:fueled fuelling:fueling fulfil:fulfill funnelled:funneled
    funnelling:funneling gaol:jail grey:gray instalment:installment instil:instill jewellery:jewelry
    kerb:curb leant:leaned leapt:leaped learnt:learned liquorice:licorice mam:mom mammy:mommy
    manoeuvre:maneuver manoeuvring:maneuvering marshalled:marshaled marshalling:marshaling
    marvelled:marveled marvelling:marveling marvellous:marvelous meagre:meager misspelt:misspelled
    mould:mold mouldy:moldy moult:molt moustache:mustache mum:mom mummy:mommy nought:naught
    ochre:ocher omelette:omelet orientated:oriented pencilled:penciled pencilling:penciling
    plough:plow pyjama:pajama racquet:racket refuelled:refueled refuelling:refueling rouble:ruble
    sceptic:skeptic sceptical:skeptical scepticism:skepticism skilful:skillful smelt:smelled
    specialities:specialties speciality:specialty spelt:spelled spilt:spilled spoilt:spoiled
    storey:story storeys:stories sulphate:sulfate sulphide:sulfide sulphur:sulfur sulphuric:sulfuric
    titbit:tidbit tonne:ton trialled:trialed trialling:trialing tunnelled:tunneled
    tunnelling:tunneling tyre:tire whisky:whiskey wilful:willful woollen:woolen yoghurt:yogurt
    """.split()  # noqa: SIM905
)
_ENDINGS = ("s", "'s", "d", "ed", "ing", "ly", "")  # a listed form comes last, so that it wins
_IRREGULAR_FORMS = {a + end: b + end for end in _ENDINGS for a, b in _IRREGULAR.items()}
_INFLECTION = re.compile(r"(?:e?s|e?d|ing)$")


def are_variants(a: str, b: str) -> bool:
    """True for colour and color, and for walk and walks. Both must be real words."""
    return not _forms(a).isdisjoint(_forms(b))


def american(word: str) -> str:
    """A word in American spelling. For a word with no variant it may be nonsense."""
    word = _IRREGULAR_FORMS.get(word, word)
    for pattern, respelt in _REGIONAL:
        word = pattern.sub(respelt, word)
    return word


@lru_cache(maxsize=1024)
def _forms(word: str) -> set[str]:
    return _stems(word) | _stems(american(word))


def _stems(word: str) -> set[str]:
    stems = {word}
    if (
        (match := _INFLECTION.search(word))
        and match.start() >= 3
        and not word.endswith(("ss", "'s"))
    ):
        stem = word[: match.start()]
        stems |= {stem, stem + "e"} if len(match.group()) > 1 else {stem}
    return stems
