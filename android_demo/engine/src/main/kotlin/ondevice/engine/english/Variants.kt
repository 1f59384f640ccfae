package ondevice.engine.english

import ondevice.engine.Cache
import ondevice.engine.text.Rewrites

private val regional =
    Rewrites(
        "(?<=...)our|(?<=od)our" to "or",
        "(?<=...[iy])s(?=e|ing|ation)" to "z",
        "(?<=..[tb])re(?=s?$)" to "er",
        "(?<=[aeiou].[aeiou]l)l|(?<=..[aeiou]..[aeiou]l)l" to "",
        "(?<=...en)c(?=e)|(?<=cti)c(?=e|ing)" to "s",
        "(?<=...og)ue|(?<=gram)me|(?<=dg)e(?=m)" to "",
        "[ao](?=e.{3})" to "",
        "(?<=.o)u(?=l[dt].{2})" to "",
    )

/** The pairs that follow no rule. */
private const val IRREGULAR =
    """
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
    """
private val irregularForms = buildMap {
    val pairs = IRREGULAR.split(' ', '\n').filter(String::isNotEmpty).map { it.split(':') }
    // A listed form comes last, so that it wins.
    for (ending in listOf("s", "'s", "d", "ed", "ing", "ly", "")) {
        for ((british, respelt) in pairs) put(british + ending, respelt + ending)
    }
}

/** A word in American spelling. For a word with no variant it may be nonsense. */
internal fun american(word: String): String = regional(irregularForms[word] ?: word)

/** Pairs of real words that differ by grammar or by region, which is not ours to correct. */
internal class Variants {
    private val roots = Cache(2048) { word: String -> stems(word) + stems(american(word)) }

    /** True for colour and color, and for walk and walks. Both must be real words. */
    fun match(a: String, b: String): Boolean = roots[a].any(roots[b]::contains)

    private fun stems(word: String): List<String> {
        val ending = INFLECTIONS.find(word::endsWith) ?: return listOf(word)
        val stem = word.removeSuffix(ending)
        return when {
            stem.length < 3 || word.endsWith("ss") || word.endsWith("'s") -> listOf(word)
            ending.length > 1 -> listOf(word, stem, stem + "e")
            else -> listOf(word, stem)
        }
    }

    private companion object {
        val INFLECTIONS = listOf("ing", "es", "ed", "s", "d")
    }
}
