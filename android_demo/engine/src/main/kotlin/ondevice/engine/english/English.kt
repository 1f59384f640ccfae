package ondevice.engine.english

import ondevice.engine.Change
import ondevice.engine.Doubt
import ondevice.engine.Doubter
import ondevice.engine.Ranker
import ondevice.engine.Request
import ondevice.engine.text.isLower
import ondevice.engine.text.startsWithCapital

/** An option that the screen finds less likely than this never reaches the network. */
private const val LEAST_SCREENED = 0.004

// Nor does a site whose best option is outside this range: the network seldom overturns those.
private const val LEAST_DOUBTED = 0.08
private const val CERTAIN = 0.97

/** The network writes its own option for an unlisted word unless the screen is this sure. */
private const val SURE = 0.7

/** A wrong word for a wrong one does this share of the harm of a wrong word for a right one. */
internal const val MISFIRE = 0.12

/** English from text to doubts: segment, propose, screen, and ask HAT. */
internal class English(
    private val network: Hat,
    private val typed: Stages,
    private val heard: Stages,
) : Doubter {
    /** What differs by source. */
    class Stages(val proposer: Proposer, val screen: Ranker)

    private val lexicon = typed.proposer.source.lexicon
    private val reader = Reader(lexicon)

    override fun doubts(text: String, request: Request): Sequence<Doubt> =
        reader.sentences(text, request).flatMap { (place, sentence) ->
            examine(if (request.heard) heard else typed, place, sentence)
        }

    private fun examine(stages: Stages, place: Place, sentence: Sentence): List<Doubt> {
        val proposer = stages.proposer
        val proposed =
            proposer.propose(sentence).ifEmpty {
                return emptyList()
            }
        val describer = Describer(proposer.source, sentence)
        val unsure = HashSet<Int>()
        val settled = ArrayList<Doubt>()
        val doubted = ArrayList<Site>()
        for (site in proposed) {
            val features = describer.describe(site)
            val ranking = stages.screen.rank(features)
            val chances = ranking.chances
            val best = ranking.best
            if (best >= LEAST_DOUBTED && best < CERTAIN) {
                doubted +=
                    Site(
                        site.word,
                        site.candidates.filterIndexed { at, _ -> chances[at] >= LEAST_SCREENED },
                    )
                if (!sentence.isListed(site.word) && best < SURE) unsure += site.word
            } else if (best >= LEAST_SCREENED) {
                settled += Doubt(features, ranking) { changes(place, sentence, site) }
            }
        }
        return settled +
            windows(sentence, doubted).flatMap { group ->
                Window(network, sentence, group).use { window ->
                    val sites =
                        group.map {
                            if (it.word in unsure) withRewrite(proposer, sentence, it, window)
                            else it
                        }
                    sites.zip(window.opinions(sites)) { site, opinions ->
                        Doubt(
                            describer.describe(site).zip(opinions) { own, opinion -> own + opinion }
                        ) {
                            changes(place, sentence, site)
                        }
                    }
                }
            }
    }

    private fun withRewrite(
        proposer: Proposer,
        sentence: Sentence,
        site: Site,
        window: Window,
    ): Site {
        val word = window.rewrite(site.word)?.takeIf(lexicon::canProduce) ?: return site
        return proposer.extend(
            sentence,
            site,
            proposer.source.replace(sentence.keys[site.word], word),
        )
    }

    private fun changes(place: Place, sentence: Sentence, site: Site): List<Change> {
        val cased = sentence.typed.any(String::startsWithCapital) || !place.written.isLower()
        return site.candidates.map { candidate ->
            place.change(candidate.start until candidate.start + candidate.option.span) { typed ->
                lexicon.write(candidate.option.words, typed, cased, place.apostrophe)
            }
        }
    }
}
