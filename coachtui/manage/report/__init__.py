"""What a project's sessions show: `building.build` makes a `model.Report`, and the other modules each do one part."""
