package ondevice.engine

import java.io.File
import org.junit.Assert.assertEquals
import org.junit.Assert.assertTrue
import org.junit.Rule
import org.junit.Test
import org.junit.rules.TemporaryFolder

class ManualTest {
    @get:Rule val temporary = TemporaryFolder()

    @Test
    fun theExampleRuns() {
        val bundles = Shipped.folder(Language.ENGLISH).parentFile
        val noBackupFilesDir = temporary.root

        val english = Bundle.open(File(bundles, "en"))
        val vocabulary = Vocabulary(listOf("Kubernetes"))
        Corrector(listOf(english), vocabulary).use { corrector ->
            corrector.preload(Language.ENGLISH) // ahead of the first keystroke
            val result = corrector.correct("Please recieve the pakage.")
            check(result.text == "Please receive the package.")
            val heard = corrector.correct("we deploy on cooper netties", Source.ASR)
            check(heard.text == "we deploy on Kubernetes")
            val suggestions = corrector.suggest("see you tomor", cursor = 13)
            check(suggestions.first().replacement == "tomorrow")
            vocabulary.reject(result.edits.first()) // the user undid it
            vocabulary.learn("see you tomorrow") // the user sent it
            vocabulary.save(File(noBackupFilesDir, "vocabulary.json"))
        }

        val saved = Vocabulary.load(File(noBackupFilesDir, "vocabulary.json"))
        val again = Shipped.corrector.correct("Please recieve the pakage.", words = saved)
        assertEquals("Please recieve the package.", again.text)
    }

    @Test
    fun theKeyboardExampleRuns() {
        val corrector = Shipped.corrector

        val keys = HashMap<Char, Key>()
        for ((row, letters) in listOf("qwertyuiop", "asdfghjkl", "zxcvbnm").withIndex()) {
            for ((column, letter) in letters.withIndex()) {
                keys[letter] = Key(50f + 100 * column + 50 * row, 75f + 150 * row, 100f, 150f)
            }
        }
        keys[' '] = Key(x = 500f, y = 525f, width = 500f, height = 150f)
        val taps = listOf(Tap(197f, 80f), Tap(910f, 230f), null, Tap(845f, 70f)) // of "wllo"
        val strip = corrector.suggest("hwllo", cursor = 5, taps = taps, layout = Layout(keys))
        check(strip.first().replacement == "hello")
    }

    @Test
    fun theExamplesAreTheOnesAbove() {
        val binding = File(Shipped.repository, "bindings/kotlin")
        val manual = File(Shipped.repository, "docs/android.md").readText()
        val examples = manual.split("\n```kotlin\n").drop(1).map { it.substringBefore("\n```") }
        val tests = File(binding, "engine/src/host/kotlin/ondevice/engine/ManualTest.kt").readText()
        assertEquals(2, examples.size)
        for (example in examples) assertTrue(example, example.prependIndent(" ".repeat(8)) in tests)
    }
}
