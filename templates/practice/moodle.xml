<?xml version="1.0" encoding="UTF-8"?>
<quiz>
<question type="category">
<category><text>$course$/top/{{ category }}</text></category>
</question>
{% for name, question in questions.items() %}
<question type="cloze">
<name><text>{{ name }}</text></name>
<questiontext format="html">
<text><![CDATA[{{ question.text | safe }}]]></text>
<file name="network.svg" path="/" encoding="base64">{{ question.figure }}</file>
</questiontext>
</question>
{% endfor %}
</quiz>
