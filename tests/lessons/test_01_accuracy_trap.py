from tests.lessons.standard import Lesson


class TestLesson(Lesson):
    name = "01_accuracy_trap"

    def claims(self, run, n):
        run.says("right 95% of the time", 1 - n.y.mean())
        run.says("The baseline scores 0.985", 1 - 180 / 12_000)
        run.says("the model is 98% accurate", n.model.score(n.X_test, n.y_test))
        run.says("misses about one ill patient in three", when=abs(n.ill - 2 / 3) < 0.05)
        run.says("almost perfect on the healthy", when=n.healthy > 0.99)
        run.says("costs less than two points", when=n.y_test.mean() * (1 - n.ill) < 0.02)
        run.says("a weight of only 5%", n.y_test.mean())
        run.says("Below a prevalence of 10%", 1 - 0.9)
        run.says("It is 0.39", n.really_faulty)
        run.says("one split in ten", when=abs((n.at_random == 0).mean() - 0.1) < 0.03)
        run.says(
            "Every test set now has exactly 2", n.stratified.min(), when=n.stratified.max() == 2
        )
        missed = (n.y_test == 1) & (n.y_pred == 0)
        run.says(
            "finds most of the patients whom it missed", when=n.flagged[missed].mean() > 0.5
        )
