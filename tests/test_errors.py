import pickle

from polaridad.cli.advice import worded
from polaridad.errors import AmbiguousSheet


def test_an_error_keeps_its_fields_between_processes_and_only_the_command_names_options():
    sent = AmbiguousSheet(choices=["Enero", "Febrero"])
    sent.file = "a.xlsx"
    error = pickle.loads(pickle.dumps(sent))
    assert error.choices == ["Enero", "Febrero"]
    assert str(error) == "a.xlsx: several sheets could hold the texts: 'Enero', 'Febrero'"
    assert worded(error) == f"{error}; choose with --sheet"
