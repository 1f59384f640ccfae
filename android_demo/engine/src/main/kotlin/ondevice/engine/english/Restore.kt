package ondevice.engine.english

import ondevice.engine.text.capitalized
import ondevice.engine.text.isLower
import ondevice.engine.text.isUpper
import ondevice.engine.text.startsWithCapital

// Write a replacement as the user was writing: with their capitals and their apostrophe.

/** Out of 255. */
private const val ALWAYS_CAPITAL = 215

internal fun usualApostrophe(text: String): Char =
    if (text.count { it == '’' } > text.count { it == '\'' }) '’' else '\''

/** [cased] says that the sentence has capitals. */
internal fun Lexicon.write(
    words: List<String>,
    original: String,
    cased: Boolean,
    apostrophe: Char,
): String {
    val written =
        words.joinToString(" ") {
            if (cased && capitals[number(it)] >= ALWAYS_CAPITAL) it.capitalized() else it
        }
    return matchCase(written, original).replace('\'', apostropheOf(original) ?: apostrophe)
}

/** An entry in its own capitals, unless the text is in capitals or it [opens] a sentence. */
internal fun writeOwn(entry: String, original: String, opens: Boolean): String {
    val written = apostropheOf(original)?.let { entry.replace('’', it).replace('\'', it) } ?: entry
    val follows = original.isShouted() || (opens && written.substringBefore(' ').isLower())
    return if (follows) matchCase(written, original) else written
}

internal fun matchCase(replacement: String, original: String): String =
    when {
        original.isShouted() -> replacement.uppercase()
        original.startsWithCapital() -> replacement.capitalized()
        else -> replacement
    }

private fun apostropheOf(text: String) = "’'".find { it in text }

/** One capital is no shout, as in "I'". */
private fun String.isShouted() = isUpper() && count(Char::isUpperCase) > 1
