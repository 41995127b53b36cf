import numpy as np
import pandas as pd

import dtree
from dtree.export.text import export_text

WEATHER = """\
outlook = sunny
|   humidity = high: no (3 rows)
|   humidity = normal: yes (2 rows)
outlook = overcast: yes (4 rows)
outlook = rainy
|   windy = true: no (2 rows)
|   windy = false: yes (3 rows)
"""


def test_weather_is_quinlans_tree():
    assert export_text(dtree.ID3Classifier().fit(*dtree.load_dataset("weather"))) == WEATHER


def test_a_lone_leaf_counts_its_mistakes():
    model = dtree.CARTClassifier().fit([[0], [0], [0]], ["a", "a", "b"])
    assert export_text(model) == "a (3 rows, 1 wrong)\n"


def test_weights_are_not_called_rows_and_names_stay_on_one_line():
    X = pd.DataFrame({"a\nb": [0, 1]})
    model = dtree.CARTRegressor().fit(X, [1.5, 4], sample_weight=[2.5, 1])
    assert export_text(model) == "a b <= 0.5: 1.5 (weight 2.5)\na b > 0.5: 4 (weight 1)\n"


def test_1500_levels():
    x = np.arange(1501)
    lines = export_text(dtree.CARTClassifier().fit(x[:, None], x % 2)).splitlines()
    assert len(lines) == 3000
    assert max(line.count("|") for line in lines) == 1499
