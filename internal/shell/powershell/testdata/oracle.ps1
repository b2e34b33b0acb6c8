# Parses each text of a JSON list on standard input, and prints what it holds. It runs none of them.
using namespace System.Management.Automation.Language

$results = foreach ($text in [Console]::In.ReadToEnd() | ConvertFrom-Json -DateKind String) {
    $errors = $null
    $tree = [Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    $pieces = foreach ($node in $tree.FindAll({ $true }, $true)) {
        if ($node -is [CommandAst]) {
            'run ' + (($node.CommandElements.Extent.Text | ForEach-Object Trim ([char]32)) -join " $([char]0xA6) ")
        } elseif ($node -is [InvokeMemberExpressionAst]) {
            'call ' + $node.Member.Extent.Text
        } elseif ($node -is [FileRedirectionAst]) {
            'write ' + $node.Location.Extent.Text
        }
    }
    @{ Fails = $errors.Count -gt 0; Pieces = @($pieces) }
}
ConvertTo-Json @($results) -Depth 3 -EscapeHandling EscapeNonAscii
