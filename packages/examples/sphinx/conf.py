project = "Races in Sphinx"
extensions = ["photofinish.sphinx"]
