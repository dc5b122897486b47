"""The stages that learn from the words model: the network's last layers, and the label head."""
